{{- range $command := list "seed" "sync" }}
{{- with index $.Values $command }}
{{- if .enabled }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ include "weft.fullname" $ }}-{{ $command }}
spec:
  schedule: {{ .schedule | quote }}
  concurrencyPolicy: {{ .concurrencyPolicy }}
  successfulJobsHistoryLimit: {{ .successfulJobsHistoryLimit }}
  failedJobsHistoryLimit: {{ .failedJobsHistoryLimit }}
  jobTemplate:
    spec:
      backoffLimit: {{ .backoffLimit }}
      activeDeadlineSeconds: {{ .activeDeadlineSeconds }}
      # A guard would refuse a retry too.
      podFailurePolicy:
        rules:
          - action: FailJob
            onExitCodes: {operator: In, values: [3]}
      template:
        metadata:
          labels:
            # Not the Service's name, or this pod would get its traffic.
            app.kubernetes.io/name: weft-{{ $command }}
            app.kubernetes.io/instance: {{ $.Release.Name | quote }}
            app.kubernetes.io/component: persons-{{ $command }}
        spec:
          {{- include "weft.pod" $ | nindent 10 }}
          restartPolicy: Never
          containers:
            - {{- include "weft.container" $ | nindent 14 }}
              args: [persons, {{ $command }}, --config, /etc/weft/settings/weft.yaml]
              {{- with .tenantDefaultId }}
              env:
                - {name: WEFT_PERSONS__TENANT_DEFAULT_ID, value: {{ . | quote }}}
              {{- end }}
              resources:
                {{- toYaml .resources | nindent 16 }}
{{- end }}
{{- end }}
{{- end }}
