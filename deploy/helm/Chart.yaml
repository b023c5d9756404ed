apiVersion: v2
name: weft
description: Keeps a graph of GitLab's history current in ClickHouse. ClickHouse and NATS are not part of it.
version: 0.1.0
appVersion: 0.1.0
