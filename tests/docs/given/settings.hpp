// What the samples of settings.md take for granted.
void run_the_rest_of_the_program();
extern const RouterFunction routes;
