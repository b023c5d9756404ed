# How far `weft pull` has read one list of a project. The list "project" stands for the project itself,
# "parts" for its members, labels, milestones and environments, and "sweep" for removing another source's rows.
key: [project_id, list]
sort_key: [project_id, list]
columns:
  project_id: Int64
  list: String
  watermark: Time  # By GitLab's clock, as is listed_at.
  listed_at: Time  # The last full listing.
  mark: Int64  # For the project, the token's role; for labels, a hash of them.
  problem: String
