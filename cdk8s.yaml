language: typescript
app: npx tsc && node lib/main.js
