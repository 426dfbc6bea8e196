name: platform-v42
selector: env in (staging,prod)
change:
  gitopsPatch:
    platform: {git: {ref: {tag: v42, branch: null}}}
waves:
  # A real soak is more like 30m.
  - {name: staging, selector: env=staging, soak: 10s, pauseAfter: true}
  - {name: rest, maxConcurrent: 5}
