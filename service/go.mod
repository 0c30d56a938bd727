module example.com/sigilo.git/service

go 1.26.0

require example.com/sigilo.git/sdk v0.0.0-00010101000000-000000000000

require golang.org/x/text v0.44.0

replace example.com/sigilo.git/sdk => ../sdk
