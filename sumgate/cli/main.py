"""The `sumgate` command: finds the subcommands and turns faults into exit statuses."""

import gc
import importlib
import pkgutil
import sys

import typer

from sumgate.agents.errors import BadSettings, StopWork
from sumgate.cli import commands

app = typer.Typer(
    help="A quality gate for machine-written summaries.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Typer's tracebacks can show local variables, and those hold keys.
    pretty_exceptions_enable=False,
)


@app.callback()
def _start() -> None:
    from sumgate.cli.logs import configure_logs

    configure_logs()


for _module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{_module.name}").register(app)


def main() -> None:
    # The SDKs' imports leave many objects that never die, and the collector would walk them again and again.
    gc.set_threshold(50_000, 20, 100)
    try:
        app(prog_name="sumgate")
    except (BadSettings, StopWork) as fault:
        print(f"sumgate: {fault}", file=sys.stderr)
        sys.exit(2 if isinstance(fault, BadSettings) else 3)
    finally:
        gc.freeze()
