# Helpers for demo.sh. Sourcing this moves to a temporary folder, and points
# every setting away from the user's own data.
for name in $(env | sed -n 's/^\(SIGILO_[A-Z_]*\)=.*/\1/p'); do unset "$name"; done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export SIGILO_HOME="$scratch/data"

say() { printf '\n# %s\n' "$1"; }

# show prints a command, then runs it.
show() {
	printf '\n$ %s\n' "$1"
	sh -c "$1" >.last || { cat .last; exit 1; }
	cat .last
}

# last_id gives the id in the last command's result.
last_id() { sed 's/.*"id":"\([^"]*\)".*/\1/' .last; }
