.PHONY: crds markdown asciidoc html openapi client

crds:
	controller-gen crd paths=./api/... output:dir=crds

markdown:
	crd-ref-docs --config=hack/crd-ref-docs.yaml --source-path=api --renderer=markdown --output-path=docs/api.md

asciidoc:
	crd-ref-docs --config=hack/crd-ref-docs.yaml --source-path=api --renderer=asciidoctor --output-path=docs/api.adoc

html:
	gen-crd-api-reference-docs -config hack/reference.json -template-dir $(TEMPLATES) -api-dir ./api/v1 -out-file docs/api.html

openapi:
	openapi-gen --output-dir openapi --output-pkg example.com/bakery/openapi --output-file openapi.go --report-filename /dev/null ./api/v1

client:
	applyconfiguration-gen --output-dir client --output-pkg example.com/bakery/client ./api/v1
	rm -r client/internal client/utils.go
