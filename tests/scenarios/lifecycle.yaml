- name: reopening comes from state events and from old notes
  steps:
    - add: [shop/api#1, shop/api!1, "@ann", "@bob"]
      notes: [{on: shop/api#1, by: "@ann", action: opened, body: reopened}]
      rows:
        siphon_resource_state_events:
          - {id: 1, merge_request_id: shop/api!1, user_id: "@bob", state: 5}
          - {id: 2, issue_id: shop/api#1, user_id: "@bob", state: 1}
      edges: ["@ann REOPENED shop/api#1", "@bob REOPENED shop/api!1"]

- name: each closer keeps an edge while a note, an event or the item's own column supports it
  steps:
    - add: ["@ann", "@bob"]
      set: {shop/api#1: {closed_by_id: "@ann"}}
      notes: [{id: 1, on: shop/api#1, by: "@ann", body: closed}]
      edges: ["@ann CLOSED shop/api#1"]
    - set: {shop/api#1: {closed_by_id: "@bob"}}
      edges: ["@ann CLOSED shop/api#1", "@bob CLOSED shop/api#1"]
    - set: {shop/api#1: {closed_by_id: null}}
      rows: {siphon_resource_state_events: [{id: 1, issue_id: shop/api#1, user_id: "@bob", state: 2}]}
      remove: {siphon_notes: [1]}
      edges: ["@bob CLOSED shop/api#1"]

- name: MERGED needs a merged request, and the metrics' merger outranks who set the automatic merge
  steps:
    - set: {shop/api!1: {state_id: 1, merge_user_id: "@ann"}}
      edges: []
    - add: ["@ann", "@bob"]
      edges: []
    - set: {shop/api!1: {state_id: 3}}
      edges: ["@ann MERGED shop/api!1"]
    - rows: {siphon_merge_request_metrics: [{id: 1, merge_request_id: shop/api!1, merged_by_id: "@bob"}]}
      edges: ["@bob MERGED shop/api!1"]

- name: what closed an item comes from notes and events, and what will from the closing table
  steps:
    - add: [shop/api#1, shop/api#2, shop/api#3, shop/api!1, shop/web!2]
      notes:
        - {on: shop/api#1, action: closed, body: closed via merge request !1}
        - {on: shop/api#2, body: _Status changed to closed by commit aaaa1111_}
      rows:
        siphon_resource_state_events:
          - {id: 1, issue_id: shop/api#3, state: 2, source_merge_request_id: shop/web!2}
          - {id: 2, issue_id: shop/api#3, state: 2, source_commit: bbbb2222}
        siphon_merge_requests_closing_issues:
          - {id: 1, merge_request_id: shop/api!1, issue_id: shop/api#1}
          - {id: 2, merge_request_id: shop/api!1, issue_id: shop/api#2}
          - {id: 3, merge_request_id: shop/api!1, issue_id: shop/api#3, link_type: 1}
      edges:
        - shop/api!1 CLOSES shop/api#1 closed declared
        - shop/api!1 CLOSES shop/api#2 declared
        - shop/api@aaaa1111 CLOSES shop/api#2 closed
        - shop/web!2 CLOSES shop/api#3 closed
        - shop/api@bbbb2222 CLOSES shop/api#3 closed

- name: the author of a note that an import reassigned is not its actor
  steps:
    - add: [shop/api#1, shop/api!1, "@importer"]
      notes: [{on: shop/api#1, by: "@importer", body: "closed via merge request !1\n\n *By Someone on 2020-01-01T00:00:00*"}]
      edges: [shop/api!1 CLOSES shop/api#1 closed]

- name: an actor's edge waits for the user and goes with them
  steps:
    - add: [shop/api#1]
      notes: [{on: shop/api#1, by: "@ann", body: closed}]
      edges: []
      unresolved: &waiting ["shop/api#1: User 1 missing_user"]
    - add: ["@ann"]
      edges: ["@ann CLOSED shop/api#1"]
    - delete: ["@ann"]
      edges: []
      unresolved: *waiting

- name: a merge request is closed by a user, a commit or another request, and mentions like an issue
  steps:
    - add: [shop/api!1, shop/api!2, "@ann"]
      notes:
        - {on: shop/api!1, body: mentioned in merge request !2}
        - {on: shop/api@aaaa1111, body: mentioned in merge request !2}
      rows:
        siphon_resource_state_events:
          - {id: 1, merge_request_id: shop/api!1, state: 2, user_id: "@ann", source_commit: aaaa1111}
          - {id: 2, merge_request_id: shop/api!1, state: 2, source_merge_request_id: shop/api!2}
      edges:
        - "@ann CLOSED shop/api!1"
        - shop/api@aaaa1111 CLOSES shop/api!1 closed
        - shop/api!2 CLOSES shop/api!1 closed
        - shop/api!2 MENTIONS shop/api!1 mention
        - shop/api!2 MENTIONS shop/api@aaaa1111 mention
