mountPath: m.mountPath
if m.subPath != _|_ {subPath: m.subPath}
if m.mountPropagation != _|_ {mountPropagation: m.mountPropagation}
