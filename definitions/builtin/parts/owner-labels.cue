"app.oam.dev/name":      context.appName
"app.oam.dev/component": context.name
