package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"time"

	passmusterv1 "example/generated/passmuster/v1"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"
)

func main() {
	address := cmp.Or(os.Getenv("SCORER"), "127.0.0.1:50051")
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		log.Fatal(err)
	}
	defer connection.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	request := &passmusterv1.ScoreRequest{Output: proto.String("Write to ann@shop.example.org.")}
	decision, err := passmusterv1.NewScorerClient(connection).Score(ctx, request)
	if err != nil {
		log.Fatal(err) // There is no verdict, so deliver nothing.
	}
	fmt.Println(decision.GetVerdict(), decision.GetReplacement())
}
