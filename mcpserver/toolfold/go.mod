module example.com/sigilo.git/mcpserver/toolfold

go 1.26.0
