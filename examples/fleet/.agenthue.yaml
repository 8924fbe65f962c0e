version: 1
policy: distinct
