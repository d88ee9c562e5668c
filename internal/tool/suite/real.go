package suite

func realPrograms() []*Program { return nil }

const realName = "real"
