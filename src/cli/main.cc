#include "cli/command.h"

int main(int argc, char** argv) { return rulenav::cli::run_program(argc, argv); }
