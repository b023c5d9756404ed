edge: FIXES
doc: The merge request is meant to fix the vulnerability.
owner: to
headings: {out: Fixes, in: Fixed by, order: 4}
rules:
  - source: siphon_vulnerability_merge_request_links
    from: {MergeRequest: merge_request_id}
    to: {Vulnerability: vulnerability_id}
