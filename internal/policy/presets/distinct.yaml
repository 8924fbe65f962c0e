# Any valid colour stands. An agent without one gets the colour least used among
# its neighbours, or a solved one where the host takes hex.
version: 1
rules:
  - name: distinct
    color: any
