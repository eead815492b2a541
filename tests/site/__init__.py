"""The admin app as it is served: by `lastro serve`, and by the CloudFront of infra/site.yaml."""
