title: Photo uploads
direction: right
nodes:
  people: {label: Photographers, icon: aws/users}
  cloud:
    label: AWS Cloud
    icon: aws/cloud
    children:
      edge: {label: CloudFront, icon: aws/cloudfront}
      originals: {label: Originals, icon: aws/s3}
      jobs: {label: Resize jobs, icon: aws/sqs}
      network:
        label: VPC
        icon: aws/vpc
        children:
          resize: {label: Resize, icon: aws/lambda}
          data:
            label: Private subnet
            icon: aws/private-subnet
            children:
              catalogue: {label: Catalogue, icon: aws/aurora}
      thumbnails: {label: Thumbnails, icon: aws/s3}
edges:
  - people -> edge: HTTPS
  - edge -> originals
  - originals -> jobs: new photo
  - jobs -> resize
  - resize -> catalogue
  - resize -> thumbnails
