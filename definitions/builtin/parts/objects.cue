output: parameter.objects[0]
outputs: {for i, object in parameter.objects if i > 0 {"objects-\(i)": object}}
