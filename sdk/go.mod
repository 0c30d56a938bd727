module example.com/sigilo.git/sdk

go 1.26.0
