edge: MEMBER_OF
doc: The user is a direct member, with the role as the link type. A request for access is not a membership.
owner: to
headings: {out: Member of, in: Members}
rules:
  - source: siphon_members
    from: {User: user_id}
    to: {Group: source_id}
    where: source_type IN ('Namespace', 'Group') AND requested_at IS NULL
    link_type: access_level
  - source: siphon_members
    from: {User: user_id}
    to: {Project: source_id}
    where: source_type = 'Project' AND requested_at IS NULL
    link_type: access_level
