language: typescript
app: npx tsc && node lib/main.js
imports:
  - imports/schemas/admission-policy.yaml
  - imports/schemas/kubewarden.yaml
  - imports/schemas/psp.yaml
  - imports/schemas/scc.yaml
