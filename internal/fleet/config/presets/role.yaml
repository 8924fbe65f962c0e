# Colour says what an agent is for, by its tools as they are written.
version: 1
rules:
  - name: orchestrator
    when: {lists: dispatch}
    color: purple
  - name: editor
    when: {lists: edit}
    color: yellow
  - name: reviewer
    when: {name: ["*-review", "plan-review-*"]}
    color: green
  - name: other
    color: cyan
