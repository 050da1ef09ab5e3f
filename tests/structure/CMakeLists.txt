sluice_add_script_test(structure-layers layers_test.py)
sluice_add_script_test(structure-headers headers_test.py)
