edge: HAS_PACKAGE_FILE
doc: The file is part of the package.
owner: to
headings: {out: Files, in: File of}
rules:
  - {from: {Package: package_id}, to: {PackageFile: id}}
