# Colour says what an agent can really do on its host: inherited tools, denials
# and memory all count.
version: 1
rules:
  - name: orchestrator
    when: {can: dispatch}
    color: purple
  - name: editor
    when: {can: edit}
    color: yellow
  - name: reviewer
    when: {name: ["*-review", "*-reviewer", "plan-review-*"]}
    color: green
  - name: other
    color: cyan
