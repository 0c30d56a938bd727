#!/bin/sh
# The main job through all five layers, with its data in a temporary folder.
# "make demo" runs this with the built programs on PATH.
set -eu
. "$(dirname "$0")/show.sh"

echo 'Paciente FULANO DE TAL, CPF 529.982.247-25, CNS 700 0000 0000 0005. CPF do acompanhante 111.222.333-00.' >note.txt

say "Reads go through the CLI, which costs an agent no schema."
show 'sigilo validate 529.982.247-25 "700 0000 0000 0005"'
show 'cat note.txt'
show 'sigilo count note.txt'
show 'sigilo mask note.txt'
show 'sigilo mask --style partial note.txt'

say "Writes go through the MCP server's typed tools."
show "sigilo-mcp call register_patient '{\"name\":\"Fulano de Tal\",\"birth_date\":\"1980-02-29\",\"cpf\":\"529.982.247-25\"}'"
id=$(last_id)
show "sigilo-mcp call add_note '{\"patient_id\":\"$id\",\"text\":\"Trouxe o cartão: CNS 700 0000 0000 0005.\"}'"

say "The CLI reads them back. Identifiers stay hidden, and every write is audited."
show 'sigilo patients list --name fulano'
show "sigilo notes $id"
show 'sigilo audit'
