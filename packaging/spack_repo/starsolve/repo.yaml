repo:
  namespace: starsolve
  api: v2.0
