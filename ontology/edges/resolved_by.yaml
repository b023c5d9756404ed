edge: RESOLVED_BY
doc: The user marked the vulnerability resolved.
owner: to
headings: {out: Resolved, in: Who resolved it}
rules:
  - {from: {User: resolved_by_id}, to: {Vulnerability: id}, at: resolved_at}
