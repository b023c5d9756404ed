# An issue, task, epic or other work item.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  title: String
  author_id: Nullable(Int64)
  project_id: Nullable(Int64)
  created_at: Time
  updated_at: Time
  description: String
  milestone_id: Nullable(Int64)
  iid: Int64
  updated_by_id: Nullable(Int64)
  weight: Nullable(Int64)
  confidential: Bool
  due_date: Nullable(Date32)
  time_estimate: Nullable(Int64) = 0
  last_edited_at: Nullable(Time)
  last_edited_by_id: Nullable(Int64)
  discussion_locked: Nullable(Bool)
  closed_at: Nullable(Time)
  closed_by_id: Nullable(Int64)
  state_id: Int16 = 1
  work_item_type_id: Int64
  namespace_id: Int64
  start_date: Nullable(Date32)
  traversal_path: String = '0/'
enums:
  state_id: {1: opened, 2: closed}
  work_item_type_id: {1: issue, 2: incident, 3: test_case, 4: requirement, 5: task, 6: objective, 7: key_result,
    8: epic, 9: ticket}
