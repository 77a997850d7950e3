"""The kinds of panel that the dashboard is made of."""

from collections.abc import Mapping

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, statetimeline, timeseries
from grafana_foundation_sdk.models import common as look
from grafana_foundation_sdk.models import dashboard as models

PROMETHEUS = look.DataSourceRef(type_val="prometheus", uid="prometheus")

Queries = Mapping[str, str]
"""PromQL by legend."""


def _colours(start: str, steps: Mapping[float, str]) -> dashboard.ThresholdsConfig:
    marks = [models.Threshold(color=start), *(models.Threshold(value, colour) for value, colour in steps.items())]
    return dashboard.ThresholdsConfig().mode(models.ThresholdsMode.ABSOLUTE).steps(marks)


def _query(number: int, legend: str, expression: str) -> prometheus.Dataquery:
    name = chr(ord("A") + number)
    return prometheus.Dataquery().ref_id(name).datasource(PROMETHEUS).expr(expression).legend_format(legend)


def figure(
    title: str,
    meaning: str,
    queries: Queries,
    *,
    unit: str = "none",
    colour: str = "text",
    steps: Mapping[float, str] | None = None,
) -> stat.Panel:
    """The value now. It is shown in `colour`, or in that of the highest of `steps` that it reaches."""
    return (
        stat.Panel()
        .title(title)
        .description(meaning)
        .datasource(PROMETHEUS)
        .targets([_query(number, *query).instant() for number, query in enumerate(queries.items())])
        .unit(unit)
        .thresholds(_colours(colour, steps or {}))
        .reduce_options(common.ReduceDataOptions().calcs(["last"]))
        .graph_mode(look.BigValueGraphMode.NONE)
        .height(4)
        .span(4)
    )


def chart(title: str, meaning: str, queries: Queries, *, unit: str = "none", span: int = 8) -> timeseries.Panel:
    legend = common.VizLegendOptions().show_legend(True).display_mode(look.LegendDisplayMode.LIST)
    return (
        timeseries.Panel()
        .title(title)
        .description(meaning)
        .datasource(PROMETHEUS)
        .targets([_query(number, *query).range() for number, query in enumerate(queries.items())])
        .unit(unit)
        .legend(legend.placement(look.LegendPlacement.BOTTOM))
        .tooltip(common.VizTooltipOptions().mode(look.TooltipDisplayMode.MULTI).sort(look.SortOrder.DESCENDING))
        .height(8)
        .span(span)
    )


def lanes(title: str, meaning: str, legend: str, expression: str, *, good: int) -> statetimeline.Panel:
    """A lane for each series of 0 or 1: green where it is `good`, otherwise red."""
    return (
        statetimeline.Panel()
        .title(title)
        .description(meaning)
        .datasource(PROMETHEUS)
        .targets([_query(0, legend, expression).range()])
        .color_scheme(dashboard.FieldColor().mode(models.FieldColorModeId.THRESHOLDS))
        .thresholds(_colours("red", {1: "green"}) if good else _colours("green", {1: "red"}))
        .show_value(look.VisibilityMode.NEVER)
        .legend(common.VizLegendOptions().show_legend(False))
        .height(8)
        .span(8)
    )
