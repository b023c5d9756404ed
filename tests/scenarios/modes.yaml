- name: a note goes by its action if it has one, and either mode can be forced
  steps:
    - add: [shop/api#1, shop/api!1, shop/api!2, shop/api!3]
      notes:
        - {on: shop/api#1, action: cross_reference, body: mentioned in merge request !1}
        - {on: shop/api#1, body: mentioned in merge request !2}
        - {on: shop/api#1, action: label, body: mentioned in merge request !3}
      edges: [shop/api!1 MENTIONS shop/api#1 mention, shop/api!2 MENTIONS shop/api#1 mention]
    - settings: {mode: metadata}
      edges: [shop/api!1 MENTIONS shop/api#1 mention]
    - settings: {mode: body}
      edges:
        - shop/api!1 MENTIONS shop/api#1 mention
        - shop/api!2 MENTIONS shop/api#1 mention
        - shop/api!3 MENTIONS shop/api#1 mention

- name: an edge appears when its note's metadata arrives, and the newest metadata row decides
  steps:
    - settings: {mode: metadata}
      add: [shop/api#1, shop/api!1]
      notes: [{id: 1, on: shop/api#1, body: mentioned in merge request !1}]
      edges: []
    - rows: {siphon_system_note_metadata: [{id: 8, note_id: 1, action: cross_reference}]}
      edges: [shop/api!1 MENTIONS shop/api#1 mention]
    - rows: {siphon_system_note_metadata: [{id: 7, note_id: 1, action: label}]}
      edges: []

- name: a note that turns out to say nothing loses its edge, though it is the newest
  steps:
    - add: [shop/api#1, shop/api!1]
      edges: []
    - notes: [{id: 5, on: shop/api#1, body: mentioned in merge request !1}]
      edges: [shop/api!1 MENTIONS shop/api#1 mention]
    - rows: {siphon_system_note_metadata: [{id: 5, note_id: 5, action: label}]}
      edges: []

- name: switching an action or all notes off removes only their support
  steps:
    - add: [shop/api!1, "@ann", "@bob"]
      set: {shop/api#1: {closed_by_id: "@ann"}}
      notes:
        - {on: shop/api#1, body: mentioned in commit aaaa1111}
        - {on: shop/api#1, by: "@bob", action: closed, body: closed}
      edges: &all
        ["@ann CLOSED shop/api#1", "@bob CLOSED shop/api#1", shop/api@aaaa1111 MENTIONS shop/api#1 mention]
    - settings: {actions_off: [cross_reference]}
      edges: ["@ann CLOSED shop/api#1", "@bob CLOSED shop/api#1"]
      commits: []
    - settings: {enabled: false}
      edges: ["@ann CLOSED shop/api#1"]
    - settings: {}
      edges: *all

- name: an unknown action gives no edge, and a known one with a new wording is kept as unresolved
  steps:
    - add: [shop/api#1, shop/api!1]
      notes:
        - {on: shop/api#1, action: summoned, body: mentioned in merge request !1}
        - {on: shop/api#1, action: cross_reference, body: brought up in merge request !1}
        - {on: shop/api#1, action: relate, body: marked as related to !1}
        - {on: shop/api#1, action: title, body: changed title from **a** to **b**}
      edges: []
      unresolved: ["shop/api#1: cross_reference unknown_wording", "shop/api#1: relate unknown_wording"]
