#Quantity: =~"^[0-9]+(\\.[0-9]+)?([numkKMGTPE]|[KMGTPE]i|[eE][0-9]+)?$"
