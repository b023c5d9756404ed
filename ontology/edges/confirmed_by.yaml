edge: CONFIRMED_BY
doc: The user marked the vulnerability confirmed.
owner: to
headings: {out: Confirmed, in: Who confirmed it}
rules:
  - {from: {User: confirmed_by_id}, to: {Vulnerability: id}, at: confirmed_at}
