  light:
    agents: [random, scripted]
    watch: [random, scripted]
    roster:
      random: {policy: random}
      scripted: {policy: scripted}
      light-dqn: {policy: dqn}
      human: {policy: human}
