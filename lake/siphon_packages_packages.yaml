# A version of a package.
key: [id]
sort_key: [traversal_path, package_type, id]
columns:
  id: Int64
  project_id: Int64
  created_at: Time
  updated_at: Time
  name: String
  version: Nullable(String)
  package_type: Int16
  status: Int16
  traversal_path: String = '0/'
enums:
  package_type: {1: maven, 2: npm, 3: conan, 4: nuget, 5: pypi, 6: composer, 7: generic, 8: golang, 9: debian,
    10: rubygems, 11: helm, 12: terraform_module, 13: rpm, 14: ml_model, 15: cargo}
  status: {0: default, 1: hidden, 2: processing, 3: error, 4: pending_destruction, 5: deprecated}
