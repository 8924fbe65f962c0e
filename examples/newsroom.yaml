# A docker-agent team. Its host has no color field, so colours go by team order.
agents:
  root:
    model: main
    description: Chooses the story and sets the deadline
    instruction: Decide what is worth a story, then ask the reporter for it.
    sub_agents: [reporter, fact-checker]
    handoffs: [copy-editor]
  reporter:
    model: main
    description: Finds out what happened
    instruction: Write what you can show, and name each source.
  fact-checker:
    model: main
    description: Doubts every number
    instruction: Check each claim against its source.
  copy-editor:
    model: main
    description: Cuts a third
    instruction: Keep every fact, and lose every other word that you can.

models:
  main:
    provider: anthropic
    model: claude-sonnet-4-5
