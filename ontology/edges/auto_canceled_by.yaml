edge: AUTO_CANCELED_BY
doc: A newer pipeline made it needless, and GitLab cancelled it.
owner: from
headings: {out: Cancelled by, in: Cancelled}
rules:
  - {from: {Pipeline: id}, to: {Pipeline: auto_canceled_by_id}}
  - {from: {Job: id}, to: {Pipeline: auto_canceled_by_id}}
