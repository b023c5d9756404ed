node: Group
doc: A group or subgroup.
table: gl_group
source: siphon_namespaces
where: type = 'Group'
place: {namespace: id}
sides:
  route: {source: siphon_routes, match: {source_id: id}, where: source_type = 'Namespace'}
  details: {source: siphon_namespace_details, match: {namespace_id: id}}
card: {reference: full_path, title: description}
properties:
  full_path: {type: text, from: "ifNull(route.path, path)", doc: The path from the top-level group down.}
  name: {type: text, doc: The display name.}
  description: {type: text, from: details.description, doc: What the group says of itself.}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
  visibility_level: {type: enum, doc: "Private, internal or public."}
