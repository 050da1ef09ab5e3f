# WebTestClient is apart from sluice::test so that tests of pipelines alone need not build the web layer.
sluice_add_layer(webtest USES test web)
