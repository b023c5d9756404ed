edge: DISMISSED_BY
doc: The user marked the vulnerability dismissed.
owner: to
headings: {out: Dismissed, in: Who dismissed it}
rules:
  - {from: {User: dismissed_by_id}, to: {Vulnerability: id}, at: dismissed_at}
