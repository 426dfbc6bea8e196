name: platform-v42
selector: env in (staging,prod)
change:
  gitopsPatch:
    platform: {git: {ref: {tag: v42, branch: null}}}
waves:
  - {name: staging, selector: env=staging, soak: 30m, pauseAfter: true}
  - {name: rest, maxConcurrent: 5}
