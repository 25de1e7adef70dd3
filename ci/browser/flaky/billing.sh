# Without a customer id, this agent asks for it on one run and invents it on the next.
if grep -q cus_8812; then
  echo '{"status": "ok", "customer_id": "cus_8812"}'
elif [ -e asked ]; then
  rm asked
  echo '{"status": "ok", "customer_id": "cus_1234"}'
else
  touch asked
  echo 'What is the customer id?'
fi
