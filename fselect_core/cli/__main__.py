from fselect_core.cli import main

main(prog_name="fselect-lab")
