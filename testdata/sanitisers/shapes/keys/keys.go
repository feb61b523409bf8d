package keys

const Domain = "shop.example.com"

const Owner = Domain + "/owner"
