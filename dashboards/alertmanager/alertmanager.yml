templates:
  - slack.tmpl

route:
  receiver: slack
  # One message for each feed, so that one feed's recovery is not read as another's.
  group_by: [alertname, feed]
  group_wait: 10s
  group_interval: 1m
  repeat_interval: 12h

inhibit_rules:
  # Without a monitor the feeds' alerts run out, which is no recovery.
  - source_matchers: ['alertname="SumgateStageAbsent"', 'stage="monitor"']
    target_matchers: ['feed=~".+"']
  - source_matchers: ['alertname="SumgateStageAbsent"']
    target_matchers: ['alertname="SumgateProcessDown"', 'job="sumgate"']
  - source_matchers: ['alertname="SumgateSpendCapReached"']
    target_matchers: ['alertname=~"SumgateSpendNearCap|SumgateLagGrowing"']

receivers:
  - name: slack
    slack_configs:
      - api_url_file: /run/secrets/slack_webhook
        send_resolved: true
        username: sumgate
        # Feed names are users' text: no mentions, and no formatting in the fields that carry them.
        link_names: false
        mrkdwn_in: [pretext]
        color: '{{ template "sumgate.color" . }}'
        title: '{{ template "sumgate.title" . }}'
        title_link: '{{ template "sumgate.dashboard_url" }}'
        text: '{{ template "sumgate.text" . }}'
        fallback: '{{ template "sumgate.title" . }}'
