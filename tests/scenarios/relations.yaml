- name: notes on both ends give one relation, from the lower project and iid
  steps:
    - add: [shop/api#9, shop/api#2, shop/web#1]
      notes:
        - {on: shop/api#9, action: relate, body: "marked as related to #2 and web#1"}
        - {on: shop/api#2, action: relate, body: "marked this issue as related to #9"}
        - {on: shop/web#1, action: relate, body: marked as related to api#9}
      edges: [shop/api#2 RELATED_TO shop/api#9 relates_to, shop/api#9 RELATED_TO shop/web#1 relates_to]

- name: a block starts at the blocker whichever end has the note
  steps:
    - add: [shop/api#1, shop/api#2, shop/api#3]
      notes:
        - {on: shop/api#3, body: "marked this issue as blocking #1"}
        - {on: shop/api#1, body: "marked this issue as blocked by #2"}
      edges: [shop/api#3 RELATED_TO shop/api#1 blocks, shop/api#2 RELATED_TO shop/api#1 blocks]

- name: the latest note on either end decides, and a removal makes no mention
  steps:
    - add: [shop/api#1, shop/api#2]
      notes: [{on: shop/api#1, body: "marked as related to #2", at: "2024-01-01 00:00:00"}]
      edges: &related [shop/api#1 RELATED_TO shop/api#2 relates_to]
    - notes: [{id: 1, on: shop/api#2, action: unrelate, body: "removed the relation with #1", at: "2024-01-02 00:00:00"}]
      edges: []
    - remove: {siphon_notes: [1]}
      edges: *related
    - notes:
        - {on: shop/api#1, body: "removed the relation with #2", at: "2024-01-03 00:00:00"}
        - {on: shop/api#2, body: "marked this issue as blocking #1", at: "2024-01-04 00:00:00"}
        - {on: shop/api#1, body: "marked this issue as blocked by #2", at: "2024-01-05 00:00:00"}
      edges: [shop/api#2 RELATED_TO shop/api#1 blocks]
      sql: {"SELECT toDate(created_at) FROM gl_edge WHERE notEmpty(link_types)": ["2024-01-04"]}

- name: a live link row outranks notes, which decide again once it is gone
  steps:
    - add: [shop/api#1, shop/api#2, shop/api#3]
      notes:
        - {on: shop/api#1, body: "marked as related to #2"}
        - {on: shop/api#1, body: "removed the relation with #3"}
      rows:
        siphon_issue_links:
          - {id: 1, source_id: shop/api#2, target_id: shop/api#1, link_type: 1}
          - {id: 2, source_id: shop/api#3, target_id: shop/api#1, link_type: 0}
      edges: [shop/api#2 RELATED_TO shop/api#1 blocks, shop/api#1 RELATED_TO shop/api#3 relates_to]
    - remove: {siphon_issue_links: [1, 2]}
      edges: [shop/api#1 RELATED_TO shop/api#2 relates_to]

- name: a relation goes with either end and comes back with it
  steps:
    - add: [shop/api#1, shop/api#2]
      notes: [{on: shop/api#2, body: "marked as related to #1"}]
      edges: &linked [shop/api#1 RELATED_TO shop/api#2 relates_to]
    - delete: [shop/api#1]
      edges: []
      unresolved: ["shop/api#2: #1 missing_item"]
    - add: [shop/api#1]
      edges: *linked
