# Example Prometheus alert rules. operations.md says what to do about each.
# The first assumes that the scrape job is named "bloomweir". Set the thresholds to suit your traffic.
groups:
  - name: bloomweir
    rules:
      - alert: BloomweirDown
        expr: up{job="bloomweir"} == 0 or absent(up{job="bloomweir"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A Bloomweir instance cannot be scraped: {{ $labels.instance }}"

      - alert: BloomweirNotReady
        expr: bloomweir_ready == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} of {{ $labels.application }} has not been ready for 10 minutes"

      - alert: BloomweirPartitionsUnserved
        expr: >
          max by (application) (bloomweir_partitions)
          unless count by (application) (bloomweir_items{role="active"}) >= max by (application) (bloomweir_partitions)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Some partitions of {{ $labels.application }} run on no instance"

      - alert: BloomweirRestoreStalled
        expr: changes(bloomweir_restore_progress_ratio{role="restoring"}[5m]) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The restore of partition {{ $labels.partition }} on {{ $labels.instance }} makes no progress"

      - alert: BloomweirLagging
        expr: sum by (application) (bloomweir_lag_records) > 1000000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.application }} is {{ $value | humanize }} records behind"

      # A new stage is twice the size of the last, so a filter that grows needs about three times its memory.
      - alert: BloomweirCannotGrow
        expr: >
          sum without (partition, role) (2.2 * bloomweir_filter_memory_bytes
            and bloomweir_items > 0.8 * bloomweir_capacity_items
            and bloomweir_slices == 1)
          + bloomweir_memory_bytes > bloomweir_memory_cap_bytes
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The filters on {{ $labels.instance }} are nearly full, and growing would pass the memory cap"

      - alert: BloomweirMemoryNearCap
        expr: bloomweir_memory_bytes / bloomweir_memory_cap_bytes > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its memory cap"

      - alert: BloomweirManyUnidentified
        expr: >
          sum by (application) (rate(bloomweir_records_total{outcome="unidentified"}[10m]))
          / sum by (application) (rate(bloomweir_records_total[10m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the records of {{ $labels.application }} have no identity"

      - alert: BloomweirNothingNew
        expr: >
          sum by (application) (rate(bloomweir_records_total{outcome="new"}[30m])) == 0
          and sum by (application) (rate(bloomweir_records_total{outcome="duplicate"}[30m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.application }} holds back every record that it can identify"

      - alert: BloomweirLateRecords
        expr: sum by (application) (increase(bloomweir_late_records_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Records reach {{ $labels.application }} after their window was forgotten, and may be repeats"

      - alert: BloomweirBlocklistDamaged
        expr: increase(bloomweir_blocklist_reload_failures_total[30m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not read a replacement blocklist"

      - alert: BloomweirBlocklistStale
        expr: bloomweir_blocklist_age_seconds > 7 * 24 * 3600
        labels: {severity: warning}
        annotations:
          summary: "The blocklist on {{ $labels.instance }} is {{ $value | humanizeDuration }} old"
