#include "routes.hpp"

int main(int argc, char** argv) { return sluice::serve(argc, argv, routes()); }
