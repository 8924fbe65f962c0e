# Any valid colour stands. An agent without one gets a colour that differs from
# those of the agents it works with, or else the one least used around it.
version: 1
rules:
  - name: distinct
    color: any
